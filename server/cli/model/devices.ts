import type { Command } from 'commander';
import { describeDevices, openBackend } from '../../backends/devices';
import { setUpTensorFlow } from '../../backends/tensorflow/setup';
import { command, type CommonFlags, threadsOption } from '../options';
import { table } from '../tables';
import { Terminal } from '../terminal';

export function addDevices(program: Command): void {
  command(program, 'devices', 'list the devices, and the one that auto takes')
    .addOption(threadsOption())
    .action(async (flags: CommonFlags & { threads?: number }) => {
      const devices = await describeDevices(flags);
      const rows = devices.map(({ device, available, auto, gflops, reason }) => {
        const state = auto ? 'in use' : available ? 'available' : 'missing';
        return [device, state, gflops, reason ?? ''];
      });
      await new Terminal(flags).printAll(devices, table(['device', 'state', 'GFLOP/s', ''], rows));
    });
}

export function addSetupTensorFlow(program: Command): void {
  command(program, 'setup-tensorflow', 'install the tensorflow device, to train through CUDA')
    .option('--library <dir>', 'compile against the libtensorflow of this conda environment')
    .action(async (flags: CommonFlags & { library?: string }) => {
      const folder = await setUpTensorFlow(flags.library);
      const speed = await (await openBackend({ device: 'tensorflow' })).speed();
      const gflops = Math.round(speed / 1e9);
      const text = `TensorFlow is in ${folder}, and multiplies at ${gflops} GFLOP/s.`;
      await new Terminal(flags).print({ folder, gflops }, text);
    });
}
