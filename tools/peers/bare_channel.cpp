// About the least that a site at rest can cost: its radio channel alone, with no algorithm, battery or monitor.
// It has jittered timers, a random wait, carrier sense, collisions and timed bursts of loss, and counts the
// silences that would be time-outs. Its draws are Philox's, but not gapsim's very ones.
//
//     bare_channel DAYS < EDGES      with the numbers of two neighbours on each line
#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>
#include <string>
#include <vector>

#include "random/philox/batch.hpp"
#include "random/random.hpp"

namespace gapsim::peers {
namespace {

using Nanoseconds = std::int64_t;

constexpr Nanoseconds second = 1'000'000'000;
constexpr Nanoseconds period = 10 * second;
constexpr Nanoseconds jitter = second;
constexpr Nanoseconds timeout = 60 * second;
constexpr Nanoseconds airtime = 3'000'000;
constexpr Nanoseconds longest_wait = 30'000'000;
constexpr std::array<float, 2> mean_lengths{20e9, 5e9};  // Between bursts, and of one.

/// Draws from one stream, a batch at a time. `shape` turns a share of 1 into one of them.
template <float (*shape)(float)>
class Draws {
 public:
  explicit Draws(Stream stream) : stream_(stream) {}

  float next() {
    if (taken_ == batch) refill();
    return values_[taken_++];
  }

 private:
  static constexpr std::size_t batch = 64;

  void refill() {
    std::array<std::uint64_t, batch> words;
    philox::draw_words(philox::widest_vectors(), stream_, blocks_, batch / 2,
                       {words.data(), &words[batch / 2]});
    for (std::size_t i = 0; i < batch; ++i)
      values_[i] = shape((static_cast<float>(static_cast<std::int32_t>(words[i] >> 40U)) + 0.5F) * 0x1p-24F);
    blocks_ += batch / 2;
    taken_ = 0;
  }

  Stream stream_;
  std::uint64_t blocks_ = 0;
  std::size_t taken_ = batch;
  std::array<float, batch> values_{};
};

float uniform(float share) { return share; }
float exponential(float share) { return -std::log(share); }

struct Path {
  std::size_t receiver = 0;
  Draws<exponential> lengths;
  bool is_in_burst = true;
  Nanoseconds changes_at = 0;
  Nanoseconds heard_at = 0;
};

struct Camera {
  Draws<uniform> shares;
  std::vector<Path> paths;
  Nanoseconds tick = 0;
  Nanoseconds noisy_until = 0;

  Nanoseconds below(Nanoseconds bound) {
    return static_cast<Nanoseconds>(shares.next() * static_cast<float>(bound));
  }
};

struct Attempt {
  Nanoseconds time = 0;
  std::size_t camera = 0;
};

class BareChannel {
 public:
  explicit BareChannel(std::istream& edges) {
    std::uint32_t paths = 0;
    for (std::size_t one = 0, other = 0; edges >> one >> other;) {
      while (cameras_.size() <= std::max(one, other))
        cameras_.push_back({Draws<uniform>({1, static_cast<std::uint32_t>(cameras_.size()), Purpose::tick})});
      cameras_[one].paths.push_back({other, Draws<exponential>({1, paths++, Purpose::burst})});
      cameras_[other].paths.push_back({one, Draws<exponential>({1, paths++, Purpose::burst})});
    }
    for (Camera& camera : cameras_) {
      camera.tick = camera.below(period);
      attempts_.push_back({camera.tick, attempts_.size()});
    }
    std::ranges::sort(attempts_, {}, &Attempt::time);
  }

  /// The attempts stay in order, in a ring that starts at `first`. A new one nearly always goes near its end.
  void run(Nanoseconds end) {
    const std::size_t count = attempts_.size();
    for (std::size_t first = 0; attempts_[first].time < end;) {
      const Attempt next = make(attempts_[first]);
      std::size_t place = first;
      first = first + 1 == count ? 0 : first + 1;
      for (std::size_t before = 0; place != first; place = before) {
        before = (place == 0 ? count : place) - 1;
        if (attempts_[before].time <= next.time) break;
        attempts_[place] = attempts_[before];
      }
      attempts_[place] = next;
    }
  }

  void print() const {
    std::cout << R"({"messages_sent": )" << frames_ << R"(, "messages_received": )" << received_
              << R"(, "false_timeouts": )" << timeouts_ << "}\n";
  }

 private:
  /// Gives the camera's next.
  Attempt make(Attempt attempt) {
    const auto [now, number] = attempt;
    Camera& camera = cameras_[number];
    if (camera.noisy_until > now) return {now + camera.below(longest_wait), number};
    ++frames_;
    camera.noisy_until = now + airtime;
    for (Path& path : camera.paths) cross(path, now);
    camera.tick += period - jitter + camera.below(2 * jitter);
    return {camera.tick + camera.below(longest_wait), number};
  }

  void cross(Path& path, Nanoseconds now) {
    while (path.changes_at <= now) {
      path.is_in_burst = !path.is_in_burst;
      path.changes_at += static_cast<Nanoseconds>(path.lengths.next() * mean_lengths[path.is_in_burst ? 1 : 0]);
    }
    Nanoseconds& noisy_until = cameras_[path.receiver].noisy_until;
    const Nanoseconds arrives = static_cast<int>(noisy_until <= now) & static_cast<int>(!path.is_in_burst);
    noisy_until = now + airtime;
    received_ += arrives;
    timeouts_ += arrives & static_cast<int>(now - path.heard_at > timeout);
    path.heard_at += arrives * (now - path.heard_at);
  }

  std::vector<Camera> cameras_;
  std::vector<Attempt> attempts_;
  std::int64_t frames_ = 0;
  std::int64_t received_ = 0;
  std::int64_t timeouts_ = 0;
};

}  // namespace
}  // namespace gapsim::peers

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv, argv + argc);
  gapsim::peers::BareChannel channel(std::cin);
  channel.run(std::stoll(arguments.at(1)) * 86'400 * gapsim::peers::second);
  channel.print();
}
