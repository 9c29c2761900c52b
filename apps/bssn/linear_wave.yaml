# A weak gravitational wave along x: gt_yy = 1 + b and gt_zz = 1 - b, with b = amplitude sin 2 pi (x - t).
problem: linear_wave
grid: {i_size: 100}
time: {tend: 10, dt_output: 1}
io: {save_dir: data/linear_wave}
