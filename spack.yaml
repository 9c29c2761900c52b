# Builds this checkout: spack env activate . && spack install. See docs/spack.md.
spack:
  specs:
    - dashi@main +openmp precision=double  # For a GPU: dashi@main ~openmp +cuda cuda_arch=90
  repos:
    dashi: cmake/spack_repo/dashi
    builtin:
      git: https://github.com/spack/spack-packages.git
      tag: v2026.06.0
  develop:
    dashi:
      spec: dashi@main
      path: .
  concretizer:
    unify: true
  view: true
