// Lets a model come to rest after its inputs have changed. Gives whether any register has changed.
//
// CXXRTL looks for edges before it computes the logic, so it would miss those of a clock that is gated or divided.
// With MB_DERIVED_CLOCKS each pass computes twice, and the second time sees them.
template <class Model>
bool settle(Model &model) {
  // A loop of logic may never come to rest.
  constexpr int kMostPasses = 100;
  int passes = 0;
  for (; passes < kMostPasses; passes++) {
#ifdef MB_DERIVED_CLOCKS
    model.eval();
#endif
    model.eval();
    if (!model.commit()) break;
  }
  return passes > 0;
}
