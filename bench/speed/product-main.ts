// Runs the job in a JSON file on the CPU, and prints its timing.
import { readFileSync } from 'node:fs';
import { openBackend } from '../../server/backends/devices';
import type { Generation, Training } from './jobs';
import { runJob } from './product';

const job = JSON.parse(readFileSync(process.argv[2]!, 'utf8')) as Training | Generation;
void openBackend({ device: 'cpu', threads: job.threads })
  .then((backend) => runJob(job, backend))
  .then((timing) => console.log(JSON.stringify(timing)));
