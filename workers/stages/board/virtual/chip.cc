// Runs a circuit, with its serial line on a pseudo-terminal.
//
// Usage: chip CIRCUIT LINK BAUD. LINK becomes a symbolic link to the terminal. `circuit.py` writes CIRCUIT.
#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include "circuit.h"

namespace {

struct Clock {
  uint32_t net;
  double half_period, due;
};

// The board's USB adapter. It keeps to the host's baud rate in simulated time, so a wrong clock garbles the line.
class Adapter {
 public:
  Adapter(const char *link, double baud) : bit_(1 / baud), terminal_(posix_openpt(O_RDWR | O_NOCTTY)) {
    if (terminal_ < 0 || grantpt(terminal_) || unlockpt(terminal_)) fail("pseudo-terminal");
    // This end stays open, so that hosts may come and go.
    far_end_ = open(ptsname(terminal_), O_RDWR | O_NOCTTY);
    termios settings;
    if (far_end_ < 0 || tcgetattr(far_end_, &settings)) fail("pseudo-terminal");
    cfmakeraw(&settings);
    cfsetspeed(&settings, B300);
    if (tcsetattr(far_end_, TCSANOW, &settings) || fcntl(terminal_, F_SETFL, O_NONBLOCK)) fail("pseudo-terminal");
    if (symlink(ptsname(terminal_), link)) fail(link);
  }

  bool idle() const { return sent_ == size_ && !sending_ && !receiving_; }

  // As on a real line, what the host does not read in time is lost.
  void exchange(bool wait) {
    if (!received_.empty()) (void)!::write(terminal_, received_.data(), received_.size());
    received_.clear();
    pollfd terminal = {terminal_, POLLIN, 0};
    if (sent_ < size_ || poll(&terminal, 1, wait ? -1 : 0) <= 0) return;
    ssize_t count = read(terminal_, bytes_, sizeof bytes_);
    sent_ = 0;
    size_ = count > 0 ? count : 0;
    follow_baud();
  }

  bool level(double now) {
    if (sending_ && now >= send_due_) {
      sending_ >>= 1;
      send_due_ += bit_;
      if (sending_ == 1) sending_ = 0;
    }
    if (!sending_ && sent_ < size_) {
      sending_ = 0x600 | bytes_[sent_++] << 1;
      send_due_ = now + bit_;
    }
    return !sending_ || sending_ & 1;
  }

  void sample(double now, bool line) {
    if (!receiving_ && was_high_ && !line) {
      receiving_ = 10;
      receive_due_ = now + bit_ / 2;
    } else if (receiving_ && now >= receive_due_) {
      receive_due_ += bit_;
      if (--receiving_) byte_ = byte_ >> 1 | line << 7;
      else if (line) received_.push_back(byte_);
    }
    was_high_ = line;
  }

 private:
  void follow_baud() {
    static const struct {
      speed_t name;
      double rate;
    } speeds[] = {
      {B9600, 9600},     {B19200, 19200},   {B38400, 38400},   {B57600, 57600},   {B115200, 115200}, {B230400, 230400},
#ifdef __linux__
      {B460800, 460800}, {B500000, 500000}, {B921600, 921600}, {B1000000, 1000000}, {B2000000, 2e6}, {B3000000, 3e6},
#endif
    };
    termios settings;
    if (tcgetattr(far_end_, &settings)) return;
    for (auto speed : speeds)
      if (speed.name == cfgetospeed(&settings)) bit_ = 1 / speed.rate;
  }

  double bit_, send_due_ = 0, receive_due_ = 0;
  int terminal_, far_end_;
  uint8_t bytes_[4096], byte_ = 0;
  size_t sent_ = 0, size_ = 0;
  // The bits still to send, under a 1 that marks their end; and the number of bits still to sample.
  unsigned sending_ = 0, receiving_ = 0;
  bool was_high_ = false;
  std::vector<uint8_t> received_;
};

}  // namespace

int main(int argc, char **argv) {
  FILE *file = argc == 4 ? fopen(argv[1], "r") : nullptr;
  if (!file) fail("usage: chip CIRCUIT LINK BAUD");
  Circuit circuit(file);
  uint32_t rx = circuit.number(), tx = circuit.number();
  std::vector<Clock> clocks(circuit.number());
  for (Clock &clock : clocks) clock = {uint32_t(circuit.number()), 0.5 / circuit.number(), 0};
  Adapter adapter(argv[2], atof(argv[3]));
  for (;;) {
    circuit.moved = false;
    for (int edges = 0; edges < 512; edges++) {
      double now = clocks[0].due;
      for (const Clock &clock : clocks) now = clock.due < now ? clock.due : now;
      circuit.set(rx, adapter.level(now));
      for (Clock &clock : clocks) {
        if (clock.due > now) continue;
        circuit.set(clock.net, !circuit.values[clock.net]);
        clock.due += clock.half_period;
      }
      circuit.step();
      adapter.sample(now, circuit.values[tx]);
      circuit.moved |= !adapter.idle();
    }
    // A circuit that has come to rest stays so until the host speaks.
    adapter.exchange(!circuit.moved);
  }
}
