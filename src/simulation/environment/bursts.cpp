#include "environment/bursts.hpp"

#include <numeric>

namespace gapsim {

BurstTimes::BurstTimes(const TimedBursts& law, Seed seed, LinkId link)
    : law_(&law), stream_{seed, link, Purpose::burst}, ends_(batch + stride - 1, never) {
  begins_in_burst_ = law.mean.happens(stream_.block(0).second);
  ends_[batch - 1] = Time{};
}

void BurstTimes::draw_batch() {
  const std::array means =
      begins_in_burst_ ? std::array{law_->length, law_->between} : std::array{law_->between, law_->length};
  std::array<Time, batch> lengths;
  draw_alternating_waits(stream_, drawn_, means, lengths);
  std::inclusive_scan(lengths.begin(), lengths.end(), ends_.begin(), std::plus{}, ends_[batch - 1]);
  drawn_ += batch;
  place_ = 0;
}

}  // namespace gapsim
