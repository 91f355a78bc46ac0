// Writes the JSON schema that editors check a plan against. A test holds it to the code.
import { writeFileSync } from 'node:fs';
import { planSchema } from '../server/experiment/plan';

writeFileSync('experiments/plan.schema.json', `${JSON.stringify(planSchema(), null, 2)}\n`);
