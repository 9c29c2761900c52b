# Sound from a piston fades along a tube of stiff fluid: as exp(-drag x / 2 c), with c = 2.
grid: {i_size: 512}
boundary: {x: [custom, reflect]}
time: {tend: 0.45, dt_output: 0.05}
io: {save_dir: data}
piston: {speed: 1.0e-2, drag: 4.0}
