// Runs a circuit of LUTs, flip-flops, memories and multipliers, from a file that `circuit.py` wrote.
//
// Only what changes is evaluated, so a clock in which little happens costs little.
#pragma once
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

using Nets = std::vector<uint32_t>;
enum Kind { LUT, FLOP, READ, WRITE, MULTIPLY };

// `a` is a LUT's inputs, a flip-flop's D, an address or a factor. `b` is written data or a factor.
struct Cell {
  uint32_t kind, domain, memory;
  uint64_t table;
  Nets a, b, enable, out;
};
// What the inner loop needs of a cell.
struct Node {
  uint64_t table;
  uint32_t out;
  uint8_t kind, row;
  bool pending;
};
struct Load {
  uint32_t node, mask;
};
struct Domain {
  uint32_t net, polarity, level;
  Nets pending;
};
struct Memory {
  uint64_t width, size;
  Nets bits, readers;
};

[[noreturn]] inline void fail(const char *what) {
  perror(what);
  exit(1);
}

class Circuit {
 public:
  std::vector<uint8_t> values;
  // Set whenever a register or a memory changes.
  bool moved = true;

  explicit Circuit(FILE *file) : file_(file) {
    values.resize(number());
    loads_.resize(values.size());
    for (uint32_t net : list()) values[net] = 1;
    for (uint64_t left = number(); left > 0; left--)
      domains_.push_back({uint32_t(number()), uint32_t(number()), 0, {}});
    for (uint64_t left = number(); left > 0; left--) memories_.push_back({number(), number(), list(), {}});
    for (uint64_t left = number(); left > 0; left--) add_cell();
    stale_.resize(cells_.size() / 64 + 1);
    for (uint32_t node = 0; node < cells_.size(); node++) touch(node);
    settle();
    for (Domain &domain : domains_) domain.level = values[domain.net];
  }

  void set(uint32_t net, uint8_t value) {
    if (values[net] == value) return;
    values[net] = value;
    for (Load load : loads_[net]) {
      nodes_[load.node].row ^= load.mask;
      touch(load.node);
    }
  }

  // A register may clock others, so this goes on until no clock has an edge.
  void step() {
    do settle();
    while (clock_edges());
  }

  // The file goes on after the circuit, with the nets that the program drives and watches.
  uint64_t number() {
    unsigned long long value;
    if (fscanf(file_, "%llu", &value) != 1) fail("circuit");
    return value;
  }

  Nets list() {
    Nets nets(number());
    for (uint32_t &net : nets) net = number();
    return nets;
  }

  uint64_t word(const Nets &nets) const {
    uint64_t value = 0;
    for (size_t bit = 0; bit < nets.size(); bit++) value |= uint64_t(values[nets[bit]]) << bit;
    return value;
  }

 private:
  void add_cell() {
    uint32_t index = cells_.size();
    cells_.push_back(
        {uint32_t(number()), uint32_t(number()), uint32_t(number()), number(), list(), list(), list(), list()});
    const Cell &cell = cells_.back();
    bool lut = cell.kind == LUT;
    uint32_t out = cell.out.empty() ? 0 : cell.out[0];
    nodes_.push_back({cell.table, out, uint8_t(cell.kind), uint8_t(word(cell.a)), false});
    for (const Nets *inputs : {&cell.a, &cell.b, &cell.enable})
      for (size_t bit = 0; bit < inputs->size(); bit++) loads_[(*inputs)[bit]].push_back({index, lut ? 1u << bit : 0});
    if (cell.kind == READ) memories_[cell.memory].readers.push_back(index);
  }

  void touch(uint32_t node) {
    stale_[node / 64] |= uint64_t(1) << node % 64;
    if (node / 64 < first_stale_) first_stale_ = node / 64;
  }

  // Every cell comes after those that drive it, so one pass is enough.
  void settle() {
    for (size_t group = first_stale_; group < stale_.size(); group++) {
      while (uint64_t stale = stale_[group]) {
        stale_[group] = stale & (stale - 1);
        uint32_t index = 64 * group + __builtin_ctzll(stale);
        const Node &node = nodes_[index];
        if (node.kind == LUT) set(node.out, node.table >> node.row & 1);
        else evaluate(index);
      }
    }
    first_stale_ = stale_.size();
  }

  void evaluate(uint32_t index) {
    const Cell &cell = cells_[index];
    if (cell.kind == READ) {
      const Memory &memory = memories_[cell.memory];
      uint64_t address = word(cell.a);
      for (size_t bit = 0; bit < cell.out.size(); bit++)
        set(cell.out[bit], address < memory.size && memory.bits[address * memory.width + bit]);
    } else if (cell.kind == MULTIPLY) {
      uint64_t product = word(cell.a) * word(cell.b);
      for (size_t bit = 0; bit < cell.out.size(); bit++) set(cell.out[bit], product >> bit & 1);
    } else if (!nodes_[index].pending) {
      nodes_[index].pending = true;
      domains_[cell.domain].pending.push_back(index);
    }
  }

  // All registers sample before any changes.
  bool clock_edges() {
    flips_.clear();
    bool any = false;
    for (Domain &domain : domains_) {
      if (values[domain.net] == domain.level) continue;
      domain.level ^= 1;
      if (domain.level != domain.polarity) continue;
      any = true;
      for (uint32_t index : domain.pending) {
        Node &node = nodes_[index];
        node.pending = false;
        if (node.kind == WRITE) write(index);
        else if (values[cells_[index].a[0]] != values[node.out]) flips_.push_back(node.out);
      }
      domain.pending.clear();
    }
    for (uint32_t net : flips_) set(net, !values[net]);
    moved |= !flips_.empty();
    return any;
  }

  void write(uint32_t index) {
    const Cell &cell = cells_[index];
    Memory &memory = memories_[cell.memory];
    uint64_t address = word(cell.a);
    for (size_t bit = 0; bit < cell.b.size() && address < memory.size; bit++) {
      if (!values[cell.enable[bit]]) continue;
      // It writes again at the next edge, though none of its inputs may change.
      touch(index);
      uint32_t &stored = memory.bits[address * memory.width + bit];
      if (stored == values[cell.b[bit]]) continue;
      stored ^= 1;
      moved = true;
      for (uint32_t reader : memory.readers) touch(reader);
    }
  }

  FILE *file_;
  std::vector<Cell> cells_;
  std::vector<Node> nodes_;
  std::vector<std::vector<Load>> loads_;
  std::vector<Domain> domains_;
  std::vector<Memory> memories_;
  std::vector<uint64_t> stale_;
  size_t first_stale_ = 0;
  Nets flips_;
};
