// Sphinx's weights for search results, except that the parameters of C++ functions come last.
var Scorer = {
  score: ([, , , description, score]) => (/C\+\+ \w+ parameter/.test(description) ? -1 : score),
  objNameMatch: 11,
  objPartialMatch: 6,
  objPrio: { 0: 15, 1: 5, 2: -5 },
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,
};
