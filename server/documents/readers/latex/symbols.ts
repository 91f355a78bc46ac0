// The commands that print a character or a unit.
import { type Cursor, nameIn, type Node } from './syntax';

function pairs(list: string): Map<string, string> {
  return new Map(list.split(/\s+/).map((pair) => pair.split('=', 2) as [string, string]));
}

const SIGNS = pairs(`ss=ß ae=æ AE=Æ oe=œ OE=Œ o=ø O=Ø aa=å AA=Å l=ł L=Ł i=i j=j S=§ P=¶ pounds=£
  textsterling=£ euro=€ texteuro=€ textdollar=$ textyen=¥ textcent=¢ copyright=© textcopyright=©
  textregistered=® texttrademark=™ degree=° textdegree=° celsius=°C textcelsius=°C textmu=µ textohm=Ω
  textpm=± texttimes=× textminus=− textperthousand=‰ textonehalf=½ textonequarter=¼
  textthreequarters=¾ textless=< textgreater=> textasciitilde=~ texttildelow=~ textasciicircum=^
  textbackslash=\\ textbar=| textunderscore=_ textendash=– textemdash=— textquotesingle=' slash=/
  textquoteleft=‘ textquoteright=’ textquotedblleft=“ textquotedblright=” dots=… ldots=… cdots=…
  textellipsis=… LaTeX=LaTeX TeX=TeX times=× cdot=· div=÷ pm=± mp=∓ le=≤ leq=≤ ge=≥ geq=≥ ne=≠ neq=≠
  lt=< gt=> ll=≪ gg=≫ approx=≈ sim=~ simeq=≃ lesssim=≲ gtrsim=≳ equiv=≡ propto=∝ infty=∞ circ=∘
  prime=′ to=→ mapsto=↦ forall=∀ exists=∃ textbullet=• rightarrow=→ leftarrow=← Rightarrow=⇒ leftrightarrow=↔ in=∈ notin=∉ subset=⊂
  subseteq=⊆ cup=∪ cap=∩ partial=∂ ell=ℓ alpha=α beta=β gamma=γ delta=δ epsilon=ε varepsilon=ε zeta=ζ
  eta=η theta=θ iota=ι kappa=κ lambda=λ mu=μ nu=ν xi=ξ pi=π rho=ρ sigma=σ tau=τ upsilon=υ phi=φ
  varphi=φ chi=χ psi=ψ omega=ω Gamma=Γ Delta=Δ Theta=Θ Lambda=Λ Xi=Ξ Pi=Π Sigma=Σ Phi=Φ Psi=Ψ Omega=Ω
  %=% &=& $=$ #=# _=_ {={ }=} -= /= @= !=`);
const SPACE =
  /^(?:[\s,;:]|q?quad|space|enspace|thinspace|nobreakspace|hfill|newline|linebreak|and)$/;

const ACCENTS = new Map(
  Array.from('`\'^~=u."rHvdck', (name, at) => [
    name,
    '\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328'.charAt(
      at,
    ),
  ]),
);

/** As the package siunitx names them. */
const UNITS =
  pairs(`pico=p nano=n micro=µ milli=m centi=c deci=d hecto=h kilo=k mega=M giga=G tera=T
  metre=m meter=m gram=g kilogram=kg second=s minute=min hour=h day=d litre=L liter=L tonne=t
  hectare=ha ampere=A kelvin=K mole=mol hertz=Hz newton=N pascal=Pa joule=J watt=W volt=V ohm=Ω
  coulomb=C farad=F tesla=T electronvolt=eV decibel=dB byte=B degreeCelsius=°C percent=% per=/
  squared=^2 cubed=^3`);

/** What a command prints, if it is a sign, an accent or a quantity. */
export function printed(name: string, cursor: Cursor): string | undefined {
  const accent = ACCENTS.get(name);
  if (accent) {
    const letter = nameIn(cursor.argument());
    return letter ? (letter.charAt(0) + accent + letter.slice(1)).normalize() : name;
  }
  if (/^(?:SI|qty|num|si|unit|ang)(?:range)?$/.test(name)) return quantityOf(name, cursor);
  return SPACE.test(name)
    ? ' '
    : (SIGNS.get(name) ?? (/^text/.test(name) ? SIGNS.get(name.slice(4)) : undefined));
}

function quantityOf(name: string, cursor: Cursor): string {
  cursor.skipOptions();
  const count = /^(?:si|unit)$/.test(name) ? 0 : name.endsWith('range') ? 2 : 1;
  const numbers = Array.from({ length: count }, () =>
    unitIn(cursor.argument()).replace(
      /^(.*\d)?[eE]\+?(-?\d+)$/,
      (_, digits?: string, power = '') => `${digits ? `${digits} × ` : ''}10^${String(power)}`,
    ),
  ).join(' to ');
  if (/^(?:num|ang)/.test(name)) return name === 'ang' ? `${numbers}°` : numbers;
  const unit = unitIn(cursor.argument());
  return /^[%°]$/.test(unit) ? numbers + unit : `${numbers} ${unit}`.trim();
}

function unitIn(nodes: Node[]): string {
  const parts = nodes.map(({ kind, text, children }) => {
    if (children) return unitIn(children);
    return kind === 'command'
      ? (UNITS.get(text) ?? SIGNS.get(text) ?? (SPACE.test(text) ? ' ' : text))
      : text.replace('~', ' ');
  });
  return parts
    .join('')
    .replace(
      /(square|cubic)([^/]+)/g,
      (_, power: string, unit: string) => `${unit}^${power === 'square' ? 2 : 3}`,
    );
}
