import { buildProduct } from './bundles';

void buildProduct();
