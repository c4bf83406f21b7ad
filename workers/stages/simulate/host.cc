// A host for any core on the common port list. It follows a script, and writes what it saw.
//
// Usage: host SCRIPT TRACE [WAVEFORM FIRST_CLOCK LAST_CLOCK]. Numbers in the script are decimal, and bus words hex:
//   limit CLOCKS RESULT_WORDS   how long to wait for any one thing, and the length of a result
//   reset                       one clock of reset, which drops every product under way
//   write SELECT COUNT WORD...  one operand
//   start FEEDBACK READ         a product, whose result is read in the background or left unread
//   wait                        until every product is done, and read if it is to be
//   idle CLOCKS
//   stall WRITES READS          from now on, pause each word stream in this many clocks out of 100
//   probe BITS                  for the adapter of a user's multiplier: what it is to try from now on
//   pace CLOCKS                 and how far apart it is to begin products that overlap
//   attempt COMMANDS ;          runs these on a copy of the core, so that whatever they do to it has no effect after
// The trace has "write SELECT CLOCKS", "start EDGE", "done EDGE", "result EDGE WORD...", "reset", "attempt",
// "violation EDGE TEXT" and from an adapter "tally LOAD UNLOAD". Inputs that the protocol says to ignore carry noise.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "model.h"

namespace {

class Host {
 public:
  explicit Host(const char *trace) : trace_(trace) {}

  void record(const char *file, uint64_t first, uint64_t last) {
    waveform_.open(file);
    first_ = first;
    last_ = last;
  }

  void follow(std::istream &script) {
    for (std::string command; script >> std::dec >> command;) {
      if (command == "limit") script >> limit_ >> result_words_;
      else if (command == "reset") reset();
      else if (command == "write") write(script);
      else if (command == "start") start(script);
      else if (command == "wait") until("a product or its result never came", [&] { return running_.empty() && !unread_; });
      else if (command == "idle") for (uint64_t left = number(script); left > 0; left--) clock();
      else if (command == "stall") script >> write_stalls_ >> read_stalls_;
      else if (command == "probe" && kAdapted) script >> pins_.probe;
      else if (command == "pace" && kAdapted) script >> pins_.pace;
      else if (command == "attempt") attempt(script);
      else std::exit(2);
    }
    if (kAdapted) trace_ << "tally " << pins_.load_clocks << ' ' << pins_.unload_clocks << '\n';
    trace_.flush();
  }

 private:
  static uint64_t number(std::istream &script) {
    uint64_t value = 0;
    script >> value;
    return value;
  }

  bool stalls(uint32_t percent) { return percent && noise_() % 100 < percent; }

  [[noreturn]] void violation(const char *text) {
    trace_ << "violation " << edge_ << ' ' << text << std::endl;
    std::exit(0);
  }

  template <class Condition>
  void until(const char *otherwise, Condition met) {
    for (uint64_t waited = 0; !met(); waited++) {
      if (waited > limit_) violation(otherwise);
      clock();
    }
  }

  void attempt(std::istream &script) {
    std::string commands;
    std::getline(script, commands, ';');
    trace_ << "attempt" << std::endl;
    pid_t copy = fork();
    if (copy == 0) {
      std::istringstream own(commands);
      follow(own);
      std::exit(0);
    }
    int status = 0;
    if (copy < 0 || waitpid(copy, &status, 0) < 0 || status != 0) std::exit(3);
  }

  void reset() {
    resetting_ = true;
    clock();
    resetting_ = false;
    running_.clear();
    words_.clear();
    unread_ = 0;
    abandoned_ = offered_ = false;
    trace_ << "reset\n";
  }

  void write(std::istream &script) {
    select_ = number(script);
    uint64_t began = edge_;
    for (uint64_t left = number(script); left > 0; left--) {
      script >> std::hex >> word_ >> std::dec;
      while (stalls(write_stalls_)) clock();
      writing_ = true;
      until("in_ready_o never rose", [&] { return !writing_; });
    }
    trace_ << "write " << select_ << ' ' << edge_ - began << '\n';
  }

  void start(std::istream &script) {
    script >> feedback_ >> read_;
    starting_ = true;
    until("ready_o never rose", [&] { return !starting_; });
  }

  // One clock period: drive the inputs, look at the outputs as the coming edge will see them, then make that edge.
  void clock() {
    uint32_t noise = noise_();
    pins_.clk = false;
    pins_.rst = resetting_;
    pins_.in_valid = writing_;
    pins_.in_sel = writing_ ? select_ : noise >> 8 & 3;
    pins_.in_data = writing_ ? word_ : noise * 2654435761u;
    pins_.start = starting_;
    pins_.feedback = starting_ ? feedback_ : noise >> 12 & 3;
    pins_.out_ready = false;
    step(pins_);
    if (!resetting_) {
      watch_done();
      read_result();
      accept_inputs();
    }
    draw(0);
    pins_.clk = true;
    step(pins_);
    draw(5);
    edge_++;
  }

  void watch_done() {
    if (!pins_.done) return;
    if (running_.empty()) violation("done_o is high, but no product is running");
    trace_ << "done " << edge_ << '\n';
    abandoned_ = !running_.front();
    unread_ += running_.front();
    running_.pop_front();
  }

  void read_result() {
    bool ready = unread_ && !stalls(read_stalls_);
    if (ready) {
      pins_.out_ready = true;
      step(pins_);
    }
    bool valid = pins_.out_valid;
    uint32_t word = pins_.out_data;
    if (valid && !unread_ && !abandoned_) violation("out_valid_o is high, but no result is due");
    if (offered_ && (!valid || word != offered_word_)) violation("a result word changed before it was taken");
    offered_ = valid && unread_ && !ready;
    offered_word_ = word;
    if (!valid || !ready) return;
    words_.push_back(word);
    if (words_.size() < result_words_) return;
    trace_ << "result " << edge_ + 1 << std::hex;
    for (uint32_t taken : words_) trace_ << ' ' << taken;
    trace_ << std::dec << '\n';
    words_.clear();
    unread_--;
  }

  void accept_inputs() {
    if (pins_.in_ready) writing_ = false;
    if (starting_ && pins_.ready) {
      starting_ = false;
      running_.push_back(read_);
      trace_ << "start " << edge_ + 1 << '\n';
    }
  }

  void draw(unsigned offset_ns) {
    if (edge_ > last_) std::exit(0);
    if (edge_ >= first_) waveform_ << sample(edge_ * 10 + offset_ns) << std::flush;
  }

  Pins pins_{};
  std::ofstream trace_;
  std::minstd_rand noise_;
  // The number of the latest rising edge.
  uint64_t edge_ = 0;
  uint64_t limit_ = 0;
  size_t result_words_ = 0;
  uint32_t write_stalls_ = 0, read_stalls_ = 0, select_ = 0, word_ = 0, feedback_ = 0, offered_word_ = 0;
  bool resetting_ = false, writing_ = false, starting_ = false, read_ = false, offered_ = false;
  // The latest result was left unread, so its words may still be on offer.
  bool abandoned_ = false;
  // For each product under way, whether its result is to be read.
  std::deque<bool> running_;
  unsigned unread_ = 0;
  std::vector<uint32_t> words_;
  // The clocks that go into the waveform.
  uint64_t first_ = UINT64_MAX, last_ = UINT64_MAX;
  std::ofstream waveform_;
};

}  // namespace

int main(int argc, char **argv) {
  if (argc != 3 && argc != 6) return 2;
  static Host host(argv[2]);
  if (argc == 6) host.record(argv[3], std::stoull(argv[4]), std::stoull(argv[5]));
  std::ifstream script(argv[1]);
  host.follow(script);
  return 0;
}
