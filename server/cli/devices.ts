import type { Command } from 'commander';
import { describeDevices } from '../backends/devices';
import { command, type CommonFlags, threadsOption } from './options';
import { table } from './tables';
import { Terminal } from './terminal';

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
