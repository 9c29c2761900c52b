#include <dashi/physics/mhd/application.hpp>

int main(int argc, char** argv) { return dashi::run_main(argc, argv, dashi::mhd::application()); }
