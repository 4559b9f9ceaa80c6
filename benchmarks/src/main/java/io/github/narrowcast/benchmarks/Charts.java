package io.github.narrowcast.benchmarks;

import static java.util.Objects.requireNonNull;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Rectangle2D;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.AxisLocation;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.Plot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.plot.ValueMarker;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.AbstractRenderer;
import org.jfree.chart.renderer.category.LineAndShapeRenderer;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.title.TextTitle;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.util.ShapeUtils;
import org.jfree.data.RangeType;
import org.jfree.data.category.DefaultCategoryDataset;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;

/** Pictures of a report, for the configurations that use the machine's full width. */
final class Charts {
  private static final int WIDTH = 1200;
  private static final int MARGINS = 190;
  private static final int LINE_HEIGHT = 19;
  private static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 12);
  private static final Color GRID = new Color(0xdddddd);

  /** What a chart draws, with colours and shapes that tell them apart in grey too. */
  private enum Series {
    X86("Narrowcast with runtime-x86", 0x0072b2),
    PORTABLE("Narrowcast, Vector API only", 0x56b4e9),
    JAVA("Best pure-Java peer", 0xe69f00),
    NATIVE("Best native peer", 0xc03a00);

    private final String label;
    private final int rgb;

    Series(String label, int rgb) {
      this.label = label;
      this.rgb = rgb;
    }

    static Series of(Row row) {
      return row.configuration() == Configuration.X86 ? X86 : PORTABLE;
    }

    void style(AbstractRenderer renderer, int index) {
      renderer.setSeriesPaint(index, new Color(rgb));
      renderer.setSeriesShape(
          index,
          switch (this) {
            case X86 -> new Ellipse2D.Double(-5, -5, 10, 10);
            case PORTABLE -> new Rectangle2D.Double(-4, -4, 8, 8);
            case JAVA -> ShapeUtils.createUpTriangle(5);
            case NATIVE -> ShapeUtils.createDiamond(5);
          });
    }
  }

  private final Report report;
  private final List<Row> rows;

  private Charts(Report report) {
    this.report = report;
    this.rows =
        report.rows().stream()
            .filter(row ->
                Configuration.NATIVE_WIDTH.contains(row.configuration()) && row.limit() != null)
            .toList();
  }

  /** With nothing to draw, removes the pictures of an earlier run. */
  static void write(Report report, Path directory) throws IOException {
    Charts charts = new Charts(report);
    Path headline = directory.resolve("chart.png");
    Path overview = directory.resolve("overview.png");
    if (charts.rows.isEmpty()) {
      Files.deleteIfExists(headline);
      Files.deleteIfExists(overview);
    } else {
      charts.headline(headline);
      charts.overview(overview);
    }
  }

  /** A line for each case that has a target and a peer, or for every case if none has. */
  private void headline(Path file) throws IOException {
    Set<String> targets =
        report.targets().stream().map(Verdict::subject).collect(Collectors.toSet());
    List<Row> chosen =
        rows.stream()
            .filter(row -> targets.contains(row.name()) && !row.peers().isEmpty())
            .toList();
    DefaultCategoryDataset data = new DefaultCategoryDataset();
    for (Row row :
        (chosen.isEmpty() ? rows : chosen)
            .stream()
                .sorted(Comparator.comparing(Charts::group).thenComparing(Row::name))
                .toList()) {
      Row.Limit limit = requireNonNull(row.limit());
      String line =
          "%s   (limit %s %s)".formatted(row.name(), Figures.of(limit.rate()), row.unit());
      if (data.getColumnCount() == 0) {
        Arrays.stream(Series.values()).forEach(series -> data.addValue(null, series.label, line));
      }
      data.addValue(row.shareOfLimit(), Series.of(row).label, line);
      row.bestPeer(Engine.JAVA)
          .ifPresent(peer -> data.addValue(peer.rate() / limit.rate(), Series.JAVA.label, line));
      row.bestPeer(Engine.NATIVE)
          .ifPresent(peer -> data.addValue(peer.rate() / limit.rate(), Series.NATIVE.label, line));
    }
    LineAndShapeRenderer renderer = new LineAndShapeRenderer(false, true);
    Arrays.stream(Series.values())
        .forEach(series -> series.style(renderer, data.getRowIndex(series.label)));
    CategoryAxis cases = new CategoryAxis();
    cases.setTickLabelFont(TEXT);
    cases.setMaximumCategoryLabelWidthRatio(0.6f);
    cases.setLowerMargin(0);
    cases.setUpperMargin(0);
    CategoryPlot plot = new CategoryPlot(data, cases, shareAxis(), renderer);
    plot.setOrientation(PlotOrientation.HORIZONTAL);
    plot.setRangeAxisLocation(AxisLocation.BOTTOM_OR_RIGHT);
    plot.setDomainGridlinesVisible(true);
    plot.setDomainGridlinePaint(GRID);
    plot.setRangeGridlinePaint(GRID);
    plot.addRangeMarker(marker(1));
    save(
        file,
        "One core: Narrowcast, its best peers and the machine's limit",
        plot,
        MARGINS + LINE_HEIGHT * data.getColumnCount());
  }

  /** The feature and the shape, so that lines with the same limits stand together. */
  private static String group(Row row) {
    return row.name().replaceAll("/.*/", "/");
  }

  /** A point for each case that has a peer. */
  private void overview(Path file) throws IOException {
    XYSeriesCollection data = new XYSeriesCollection();
    XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer(false, true);
    for (Series series : List.of(Series.X86, Series.PORTABLE)) {
      XYSeries points = new XYSeries(series.label);
      rows.stream()
          .filter(row -> Series.of(row) == series && !row.peers().isEmpty())
          .forEach(row -> points.add(row.shareOfLimit(), row.overBestPeer()));
      data.addSeries(points);
      series.style(renderer, data.indexOf(points));
    }
    LogAxis ratio = new LogAxis("Speed over the best peer of any kind (lines at 0.8x and 2x)");
    ratio.setBase(2);
    ratio.setTickUnit(new NumberTickUnit(1));
    ratio.setNumberFormatOverride(
        new DecimalFormat("0.###x", DecimalFormatSymbols.getInstance(Locale.ROOT)));
    ratio.setTickLabelFont(TEXT);
    XYPlot plot = new XYPlot(data, shareAxis(), ratio, renderer);
    plot.setForegroundAlpha(0.7f);
    plot.setDomainGridlinePaint(GRID);
    plot.setRangeGridlinePaint(GRID);
    plot.addDomainMarker(marker(Summary.NEAR_LIMIT));
    plot.addRangeMarker(marker(Summary.FAR_BEHIND));
    plot.addRangeMarker(marker(Summary.AHEAD));
    save(file, "Every case that has a peer", plot, 760);
  }

  private static NumberAxis shareAxis() {
    NumberAxis axis =
        new NumberAxis("Share of the binding limit: arithmetic peak or read bandwidth");
    axis.setNumberFormatOverride(NumberFormat.getPercentInstance(Locale.ROOT));
    axis.setTickLabelFont(TEXT);
    axis.setAutoRangeMinimumSize(1);
    axis.setRangeType(RangeType.POSITIVE);
    return axis;
  }

  private static ValueMarker marker(double value) {
    return new ValueMarker(value, Color.DARK_GRAY, new BasicStroke(1.5f));
  }

  private void save(Path file, String title, Plot plot, int height) throws IOException {
    JFreeChart chart = new JFreeChart(title, plot);
    chart.setBackgroundPaint(Color.WHITE);
    chart.setPadding(new RectangleInsets(8, 8, 8, 16));
    chart.addSubtitle(new TextTitle(report.cpu() + "; " + report.jdk(), TEXT));
    for (Configuration configuration : List.of(Configuration.X86, Configuration.PORTABLE)) {
      String path = report.paths().get(configuration.toString());
      if (path != null) {
        chart.addSubtitle(new TextTitle(configuration + ": " + path, TEXT));
      }
    }
    ChartUtils.saveChartAsPNG(file.toFile(), chart, WIDTH, height);
  }
}
