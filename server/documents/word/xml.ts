import type { XmlEvent } from '../../files/office';

/** An element that is held whole. */
export interface Tree {
  name: string;
  attribute: (name: string) => string | undefined;
  text: string;
  children: Tree[];
}

/** An element whose children are read once, as they come, so that no long table is held as XML. */
export class Element {
  private text = '';
  private ended = false;

  constructor(
    private readonly events: Iterator<XmlEvent, void>,
    readonly name = '',
    readonly attribute: Tree['attribute'] = () => undefined,
  ) {}

  *[Symbol.iterator](): Generator<Element> {
    for (let child = this.next(); child; child = this.next()) {
      yield child;
      child.skip();
    }
  }

  whole(): Tree {
    const children: Tree[] = [];
    for (let child = this.next(); child; child = this.next()) children.push(child.whole());
    return { name: this.name, attribute: this.attribute, text: this.text, children };
  }

  private next(): Element | undefined {
    while (!this.ended) {
      const { value: event } = this.events.next();
      if (!event || event.kind === 'close') this.ended = true;
      else if (event.kind === 'text') this.text += event.text;
      else return new Element(this.events, event.name, event.attribute);
    }
    return undefined;
  }

  private skip(): void {
    for (let child = this.next(); child; child = this.next()) child.skip();
  }
}

export function childOf(tree: Tree | undefined, name: string): Tree | undefined {
  return tree?.children.find((child) => child.name === name);
}

/** The value of a property, which is empty where it is only named. */
export function valueOf(properties: Tree | undefined, name: string): string | undefined {
  const property = childOf(properties, name);
  return property && (property.attribute('val') ?? '');
}

export function isOn(properties: Tree | undefined, name: string): boolean | undefined {
  const value = valueOf(properties, name);
  return value === undefined ? undefined : !/^(?:0|false|off)$/.test(value);
}
