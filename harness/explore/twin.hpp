// The control beside the wrapper: it repeats each request, and what the two answer and send is compared.
#pragma once

namespace clcompat::explore {

// From now on, every adapter has a twin.
void start_twins();

struct Twin {
  // Off while a fault has left the two with different objects or data.
  bool compares = false;
  bool compares_data = true;
};
inline Twin twin;

}  // namespace clcompat::explore
