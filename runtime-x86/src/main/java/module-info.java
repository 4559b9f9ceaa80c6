/**
 * Optional innermost loops that use x86 dot-product instructions. The runtime finds them as a
 * service, and uses them if native access is enabled for this module.
 */
@SuppressWarnings({"requires-automatic", "module"}) // iced-x86 fixes its name in its manifest.
module io.github.narrowcast.x86 {
  requires io.github.narrowcast;
  requires com.github.icedland.iced.x86;
  requires static org.jspecify;

  provides io.github.narrowcast.tile.Accelerator with
      io.github.narrowcast.x86.X86Accelerator;
}
