// Search puts first the entries of lookup.py that a query names, and typesets the formulas in its results.
// It listens on the document, as Sphinx does, since the window would hear after the search had run.
document.addEventListener("DOMContentLoaded", () => {
  if (typeof LOOKUP_ENTRIES === "undefined") return;

  const pairs = (text) => new Map([...text.matchAll(/(\S+) (\S+)/g)].map(([, key, value]) => [key, value]));
  const SIGNS = pairs(`alpha α beta β gamma γ delta δ epsilon ε varepsilon ε zeta ζ eta η theta θ kappa κ lambda λ
    mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ phi φ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ
    Sigma Σ Phi Φ Psi Ψ Omega Ω ell ℓ star * tilde ~ widetilde ~`);
  const IN_FULL = pairs(`thm theorem lem lemma def definition defn definition prop proposition cor corollary
    alg algorithm rem remark ex exercise eq equation eqn equation ch chapter app appendix stepsize step-size`);
  const SNIPPET = 240; // characters, as in Sphinx's own snippets
  const MOST_PARTIAL = 8; // entries that merely hold the query's words

  // One spelling for \tilde L, L tilde and L̃, and for $H_{2}$, H2 and H₂.
  const asSymbol = (text) =>
    text
      .replace(/\\mathcal/g, "")
      .replace(/^([a-zA-Z])tilde/, "$1~")
      .replace(/[a-zA-Z]{2,}/g, (name) => SIGNS.get(name) ?? name)
      .normalize("NFKD")
      .replace(/[\s\\${}]/g, "")
      .replace(/^~(.)|^(.)_?[~\u0303]/, "$1$2~")
      .replace(/^(\p{L}~?)(\d)/u, "$1_$2");
  const withoutScripts = (symbol) => symbol.split(/[_^(]/)[0];
  const flat = (symbol) => symbol.replace(/[_^]/g, "");

  // The words, in the singular and in one spelling. A statement's number is one word.
  const asWords = (text) =>
    (text.toLowerCase().replace(/[a-z]{2,}/g, (word) => IN_FULL.get(word) ?? word).match(/\b[a-z\d]\.\d+|[\p{L}\d_]+/gu) ?? [])
      .filter((word) => word !== "the")
      .map((word) => word.replace(/(?<=\w{3})iz(?=e|ation|ing)/, "is").replace(/(?<=ss|ch)es$|(?<=\w[^s])s$/, ""));

  // The ways in which an entry can match the query, from the best to the worst.
  function waysToMatch(query) {
    const [symbol, words] = [asSymbol(query), asWords(query)];
    const path = query.replace(/\(.*\)$/, "").replace(/^oco\./, "ocolib.");
    const tail = path.replace(/^ocolib\./, "");

    const bySymbol = (test) => (entry) => entry.symbols.map(asSymbol).some(test);
    const byName = (test) => (entry) => words.length && entry.names.map(asWords).some(test);
    const byHeading = (test) => (entry) => words.length && test(asWords(entry.heading));
    const byIdentifier = (test) => (entry) => entry.identifier && test(`.${entry.identifier}`);
    const sameLetter = (known) => withoutScripts(known) === withoutScripts(symbol);
    const sameWords = (known) => known.join(" ") === words.join(" ");
    const allWords = (known) => words.join("").length > 3 && words.every((word) => known.includes(word));
    return {
      whole: [
        bySymbol((known) => flat(known) === flat(symbol)),
        byName(sameWords),
        bySymbol((known) => sameLetter(known) && /_\p{L}$/u.test(known)), // H_2 is a case of H_p
        bySymbol(sameLetter),
        byIdentifier((known) => known === `.${path}` && path !== tail), // oco.Run, before a namesake
        byIdentifier((known) => known.endsWith(`.${tail}`)),
        byIdentifier((known) => known.toLowerCase().endsWith(`.${tail}`.toLowerCase())),
        bySymbol((known) => flat(known).toLowerCase() === flat(symbol).toLowerCase()),
        byHeading(sameWords),
      ],
      partial: [byName(allWords), byHeading(allWords)],
    };
  }

  function lookUp(query) {
    const { whole, partial } = waysToMatch(query);
    const matching = (ways) => ways.flatMap((way) => LOOKUP_ENTRIES.filter(way));
    const found = [...matching(whole), ...matching(partial).slice(0, MOST_PARTIAL)];
    return found.filter((entry, place) => found.findIndex((e) => e.page === entry.page && e.anchor === entry.anchor) === place);
  }

  // Its TeX is an attribute, where Sphinx's highlighting cannot break it.
  customElements.define(
    "tex-formula",
    class extends HTMLElement {
      async connectedCallback() {
        await MathJax.startup.promise;
        this.replaceChildren(await MathJax.tex2chtmlPromise(this.getAttribute("tex"), { display: false }));
        MathJax.startup.document.reset().updateDocument(); // adds the styles of new characters
      }
    },
  );

  // HTML for a stretch of the text around the first of `keywords`. It never cuts a formula.
  function excerpt(text, keywords = []) {
    const formulas = [];
    const prose = text.replace(/\\\((.*?)\\\)|\\\[(.*?)\\\]/gs, (_, inline, display) => (formulas.push(inline ?? display), "\ufffc")).replace(/\s+/g, " ");
    const hit = keywords.map((word) => prose.toLowerCase().indexOf(word)).find((place) => place >= 0) ?? 0;
    const start = prose.lastIndexOf(" ", hit - SNIPPET / 2) + 1;
    const end = (prose + " ").indexOf(" ", Math.min(start + SNIPPET, prose.length));
    let next = prose.slice(0, start).split("\ufffc").length - 1;

    const holder = document.createElement("p");
    holder.append(start > 1 ? "… " : "");
    for (const piece of prose.slice(start, end).split(/(\ufffc)/)) holder.append(piece === "\ufffc" ? formula(formulas[next++]) : piece);
    holder.append(end < prose.length ? " …" : "");
    return holder.innerHTML.trim();
  }

  function formula(tex) {
    if (/\\\\|\\begin|\\tag/.test(tex)) return "[formula]"; // too tall for a snippet
    const element = document.createElement("tex-formula");
    element.setAttribute("tex", tex);
    return element;
  }

  const searchText = Search._performSearch;
  Search._performSearch = (query, ...terms) => {
    // Sphinx looks words up in plain objects, where "constructor" would find a function.
    const bare = { __proto__: null, hasOwnProperty: Object.prototype.hasOwnProperty };
    for (const table of [Search._index.terms, Search._index.titleterms]) Object.setPrototypeOf(table, bare);
    const first = query.trim() ? lookUp(query.trim()) : [];
    const results = first.map(({ page, title, anchor, text }) => [page, excerpt(title), anchor && `#${anchor}`, excerpt(text), 1000, ""]);
    const isNew = ([page, , anchor]) => !anchor || !results.some((result) => result[0] === page && result[2] === anchor);
    // Sphinx shows its results from the last to the first.
    return [...searchText(query, ...terms).filter(isNew), ...results.reverse()];
  };

  Search.makeSearchSummary = (html, keywords, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    page.querySelectorAll(".headerlink, script, style, svg, .coq-statement, .standing, .cell, pre").forEach((part) => part.remove());
    const part = page.getElementById(anchor.slice(1)) ?? page.querySelector("article.bd-article");
    return Object.assign(document.createElement("p"), { className: "context", innerHTML: excerpt(part.textContent, [...keywords]) });
  };
});
