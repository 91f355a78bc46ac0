/** Paragraphs of 36 words, each with plain facts that even the small model can ask about. */
export const ISLAND = {
  lighthouse:
    'Margaret Holt built the lighthouse at Skerry Point in 1874, and kept it for 31 years. Its ' +
    'lamp burned paraffin until electricity reached the island. The tower is made of granite ' +
    'from the old northern quarry.',
  ferry:
    'The ferry to Inverlea carries 40 cars, and has sailed every Tuesday since 1962. The ' +
    'crossing takes two hours in calm weather. Captain Flora Munro commands the ship, which was ' +
    'built in Glasgow by Ross Brothers.',
  trees:
    'Thomas Reed planted 300 oak trees behind the village school in the spring of 1952. The ' +
    'trees shelter the playground from the west wind. Every autumn, the pupils gather acorns and ' +
    'sell them to pig farmers.',
  mill:
    'The water mill on the River Avich grinds barley for the distillery. Its wheel is five metres ' +
    'wide, and is made of elm. A flood destroyed the roof in 1908, and Duncan Gray paid for repairs.',
  bakery:
    'Alice Wong opened the bakery on Mill Lane in 2003. It sells 90 loaves a day to the hospital ' +
    'in Dunmore. The ovens burn peat, because the island has no gas and very little spare wood.',
};
