// A small step can lose more by passing its data between cores than it gains from them, and how much depends
// on the machine and the moment. Both ways give the same bits, so each is timed now and then, and the quicker
// kept.
#pragma once

#include <algorithm>
#include <cstdint>

namespace fprompt::cpu {

class ThreadChoice {
 public:
  bool isAlone() const { return isAloneQuicker_ != isOnTrial_; }

  // Call it after each step.
  void note(double seconds) {
    if (--left_ >= kTimedSteps) return;
    double& least = isOnTrial_ ? trialSeconds_ : usualSeconds_;
    least = left_ == kTimedSteps - 1 ? seconds : std::min(least, seconds);
    if (left_ > 0) return;
    if (isOnTrial_) return endTrial();
    isOnTrial_ = isAloneQuicker_ || usualSeconds_ < kLongStepSeconds;
    left_ = isOnTrial_ ? kTimedSteps : kFewestSteps;
  }

 private:
  static constexpr int64_t kTimedSteps = 4, kFewestSteps = 48, kMostSteps = 1000;
  static constexpr double kLongStepSeconds = 1e-3;
  // Trials may cost this share of the time.
  static constexpr double kTrialShare = 0.01;
  // Threads must save this share, to be worth their cores.
  static constexpr double kLeastGain = 0.1;

  void endTrial() {
    const double alone = isAloneQuicker_ ? usualSeconds_ : trialSeconds_;
    const double shared = isAloneQuicker_ ? trialSeconds_ : usualSeconds_;
    isAloneQuicker_ = shared > (1 - kLeastGain) * alone;
    isOnTrial_ = false;
    const double loss = std::max(alone, shared) / std::max(std::min(alone, shared), 1e-9) - 1;
    left_ = int64_t(std::clamp<double>(kTimedSteps * loss / kTrialShare, kFewestSteps, kMostSteps));
  }

  bool isAloneQuicker_ = false, isOnTrial_ = false;
  int64_t left_ = 2 * kTimedSteps;
  double usualSeconds_ = 0, trialSeconds_ = 0;
};

}  // namespace fprompt::cpu
