/** English function words, and what contractions leave behind ("don" of "don't"). */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a an the this that these those each every either neither some any no none all both few many much
  more most less least several such other others another same own enough
  i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
  she her hers herself it its itself they them their theirs themselves one ones
  anybody anyone anything everybody everyone everything nobody nothing somebody someone something
  what which who whom whose when where why how whatever whichever whoever whenever wherever whether
  am is are was were be been being have has had having do does did doing done
  can cannot could may might must shall should will would
  about above across after against along among around as at before behind below beside besides
  between beyond by despite down during except for from in inside into near of off on onto out
  outside over per since through throughout till to toward towards under until up upon via with
  within without
  and or nor but so yet if unless because although though while whereas than then once
  not yes here there now again also already always almost else even ever however instead just never
  often only perhaps quite rather sometimes still therefore thus together too very well
  ll re ve don doesn didn isn aren wasn weren hasn haven hadn couldn shouldn wouldn`.split(/\s+/),
);
