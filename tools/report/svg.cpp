#include <algorithm>
#include <cmath>
#include <ostream>

#include "output.hpp"
#include "wording.hpp"

namespace machine_report {
namespace {

constexpr int cell_width = 84;
constexpr int cell_height = 52;
constexpr int grid_left = 90;
constexpr int grid_top = 100;
constexpr int margin = 20;
constexpr int least_width = 520;
constexpr int legend_steps = 40;
constexpr int legend_step_width = 8;

/// From pale at 0 to dark blue at 1.
std::string shade(double share) {
  const auto mix = [&](double pale, double dark) {
    return std::to_string(std::lround(pale + (dark - pale) * share));
  };
  return "rgb(" + mix(236, 8) + "," + mix(244, 62) + "," + mix(252, 140) + ")";
}

void draw_box(std::ostream& out, int x, int y, int width, int height, const std::string& fill) {
  out << "<rect x='" << x << "' y='" << y << "' width='" << width << "' height='" << height
      << "' fill='" << fill << "'/>\n";
}

/// `words` must need no escaping.
void draw_label(std::ostream& out, int x, int y, const std::string& words, int size,
                const char* anchor = "middle", const char* ink = "black") {
  out << "<text x='" << x << "' y='" << y << "' font-size='" << size << "' text-anchor='" << anchor
      << "' fill='" << ink << "'>" << words << "</text>\n";
}

void draw_cell(std::ostream& out, int x, int y, const leg* way, double fastest) {
  if (way == nullptr) return draw_box(out, x, y, cell_width - 2, cell_height - 2, "#e4e4e4");
  const double share = way->one_way / fastest;
  const char* ink = !way->intact || share > 0.62 ? "white" : "black";
  const int centre = x + cell_width / 2 - 1;
  draw_box(out, x, y, cell_width - 2, cell_height - 2, way->intact ? shade(share) : "#b2182b");
  draw_label(out, centre, y + 24, way->intact ? gigabytes(way->one_way) : "WRONG", 16, "middle",
             ink);
  draw_label(out, centre, y + 40,
             way->path + (way->via.empty() ? "" : " via " + helper_names(*way)), 11, "middle", ink);
}

void draw_legend(std::ostream& out, int y, double fastest, const std::string& rate_unit) {
  constexpr int width = legend_steps * legend_step_width;
  for (int step = 0; step < legend_steps; ++step) {
    draw_box(out, grid_left + step * legend_step_width, y, legend_step_width, 14,
             shade(step / (legend_steps - 1.0)));
  }
  for (int tick = 0; tick <= 4; ++tick) {
    draw_label(out, grid_left + width * tick / 4, y + 30, gigabytes(fastest * tick / 4), 12);
  }
  draw_label(out, grid_left + width + 8, y + 12, rate_unit, 12, "start");
}

std::string axis_name(int end) { return end == host ? "host" : "GPU " + std::to_string(end); }

}  // namespace

void write_svg(std::ostream& out, const findings& found) {
  const std::vector<int> ends = found.ends();
  const int count = static_cast<int>(ends.size());
  const int width = std::max(grid_left + count * cell_width + margin, least_width);
  const int legend_top = grid_top + count * cell_height + margin;
  const int height = legend_top + 30 + margin;
  double fastest = 1;
  for (const leg& way : found.legs) fastest = std::max(fastest, way.intact ? way.one_way : 0);

  out << "<svg xmlns='http://www.w3.org/2000/svg' font-family='sans-serif' width='" << width
      << "' height='" << height << "' viewBox='0 0 " << width << ' ' << height << "'>\n";
  draw_box(out, 0, 0, width, height, "white");
  draw_label(out, margin, 34, "One-way bandwidth (" + unit(found, "GB/s") + ")", 20, "start");
  draw_label(out, margin, 56,
             "Copies of " + size_name(found.copy_bytes) + " from row to column, and their paths",
             13, "start");
  int y = grid_top;
  for (const int from : ends) {
    draw_label(out, grid_left - 10, y + cell_height / 2 + 4, axis_name(from), 13, "end");
    int x = grid_left;
    for (const int to : ends) {
      if (y == grid_top) draw_label(out, x + cell_width / 2, y - 10, axis_name(to), 13);
      draw_cell(out, x, y, found.between(from, to), fastest);
      x += cell_width;
    }
    y += cell_height;
  }
  draw_legend(out, legend_top, fastest, unit(found, "GB/s"));
  out << "</svg>\n";
}

}  // namespace machine_report
