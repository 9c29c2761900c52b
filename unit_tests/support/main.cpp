#include <gtest/gtest.h>

#include <dashi/core/comm/communicator.hpp>
#include <dashi/core/comm/session.hpp>

int main(int argc, char** argv) {
  const dashi::Session session(argc, argv);
  // Other ranks print their failures only.
  if (dashi::Communicator::world().rank() != 0) GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
