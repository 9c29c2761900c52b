# A hot sphere expands, fastest along the diagonal field, in a periodic box.
problem: blast
grid: {i_size: 96, j_size: 96, k_size: 96}
time: {tend: 0.15, dt_output: 0.05}
io: {save_dir: data/blast}
mhd: {cfl_number: 0.25} # at 0.5 this pressure jump drives the energy negative
blast:
  pr_inside: 10.0
  pr_outside: 0.1
  field: [0.5, 0.5, 0.0] # in units of sqrt(4 pi)
