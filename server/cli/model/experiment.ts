import { type Command, Option } from 'commander';
import type { ExperimentRequest } from '../../experiment/experiment';
import { sectionsOf } from '../../experiment/sections';
import * as jobs from '../../jobs/table';
import { STRATEGY_NAMES } from '../../records/strategies';
import { command, type CommonFlags, wholeNumber, withDeviceFlags } from '../options';
import { run } from '../run';
import { table } from '../tables';
import { carryOnWhenUnread, Terminal } from '../terminal';

export function addExperiment(program: Command): void {
  withDeviceFlags(command(program, 'experiment <plan>', 'compare strategies, as the paper does'))
    .option('--data <dir>', "the folder of the plan's datasets (default: the plan's own)")
    .option('-o, --output <dir>', 'the folder of results (default: NAME.results, beside the plan)')
    .addOption(new Option('--strategy <name>', 'run only this one').choices(STRATEGY_NAMES))
    .option('--seed <n>', 'run only this one', wholeNumber(0))
    .action(async (plan: string, flags: CommonFlags & Omit<ExperimentRequest, 'plan'>) => {
      const terminal = new Terminal(flags);
      carryOnWhenUnread();
      const request = { ...flags, plan };
      const { report, markdown } = await run(jobs.runExperiment, request, terminal, (notice) => {
        if (notice.kind !== 'experiment') return;
        const { event } = notice;
        const { strategy, seed } = event;
        const text =
          event.event === 'summary'
            ? `${strategy}, seed ${seed}: learned ${event.name}`
            : undefined;
        void terminal.print(event, text);
      });
      const tables = sectionsOf(report).flatMap(({ title, table: [header, ...rows] = [] }) =>
        header && title.includes('Table 1') ? `\n${title}\n${table(header, rows)}` : [],
      );
      const text = [...tables, `\nThe whole report is ${markdown}`].join('\n');
      await terminal.print({ event: 'report', ...report }, text);
    });
}
