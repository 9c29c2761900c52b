#include <dashi/physics/bssn/application.hpp>

int main(int argc, char** argv) { return dashi::run_main(argc, argv, dashi::bssn::application()); }
