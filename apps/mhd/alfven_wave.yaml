# A circularly polarised Alfven wave, exact at any amplitude, crosses the box once and should end as it began.
# It has one wavelength along each active axis and speed 1, so its period is 1 / sqrt(number of axes).
problem: alfven_wave
grid: {i_size: 64}
time: {tend: 1.0, dt_output: 0.125}
io: {save_dir: data/alfven_wave}
alfven_wave: {amplitude: 0.1}
