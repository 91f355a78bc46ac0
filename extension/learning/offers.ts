import { basename, isAbsolute } from 'node:path';
import type * as vscode from 'vscode';
import type { Expense, TrainingCost, TrainingEstimate } from '../../server/protocol';
import { counted, durationText, plain, sizeText } from '../workbench/notify';

/** One way to run a job, with what it would cost. */
export interface Offer extends vscode.QuickPickItem {
  /** Present where it is not the model that was asked for. */
  model?: string;
  minutes?: number;
}

/** For each model, the job sized to the time budget, if it needs that, and then the whole job. */
export function offersOf(verb: string, estimate: TrainingEstimate): Offer[] {
  const { rows, machineBytes, cost, smaller } = estimate;
  const priced = ({ downloadBytes }: TrainingCost, expense: Expense): Partial<Offer> => {
    const { seconds, memoryBytes } = expense;
    const time = [...new Set([seconds.least, seconds.most].map(durationText))].join(' to ');
    const memory = `${sizeText(memoryBytes)} of this machine's ${sizeText(machineBytes)} of memory`;
    const parts = [
      `About ${time}`,
      memoryBytes > machineBytes ? `$(warning) ${memory}` : memory,
      ...(downloadBytes ? [`a download of ${sizeText(downloadBytes)}`] : []),
    ];
    return { detail: parts.join(' · ') };
  };
  return [cost, ...(smaller ? [smaller] : [])].flatMap((each): Offer[] => {
    const { budgeted } = each;
    const name = isAbsolute(each.model) ? basename(each.model) : each.model;
    const [label, model] = [`${verb} ${plain(name)}`, each === cost ? undefined : each.model];
    const whole = { label, description: counted(rows, 'row'), model, ...priced(each, each) };
    if (!budgeted) return [whole];
    const sized = {
      label: `${label} for about ${counted(budgeted.minutes, 'minute')}`,
      description: `${budgeted.rows.toLocaleString('en')} of ${counted(rows, 'row')}, ${counted(budgeted.epochs, 'epoch')}`,
      model,
      minutes: budgeted.minutes,
    };
    return [{ ...sized, ...priced(each, budgeted) }, whole];
  });
}
