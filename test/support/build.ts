// Runs once, before any test. Every test that starts a process of the product takes it from dist/.
export { buildProduct as setup } from '../../scripts/bundles';
