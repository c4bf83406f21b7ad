// The header's links to the rankings keep the reader's choice of whose results are shown, as the page's own links do.
const RANKINGS = ["/", "/compare", "/primes"];
const choice = [...new URLSearchParams(location.search)].filter(([name, value]) => value && ["reference", "own", "lab"].includes(name));

for (const link of choice.length ? document.querySelectorAll("header a") : []) {
  if (RANKINGS.includes(link.pathname)) link.search = new URLSearchParams(choice);
}
