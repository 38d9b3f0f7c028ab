import { all, one } from "./dom";

/**
 * Filters the catalog. Each recipe lists its facets, such as "codex/execution/passing" and
 * "any/execution/passing", as the generator wrote them: nothing is worked out here.
 */
export function addFilters(): void {
  for (const catalog of all("[data-catalog]")) {
    const chosen = (name: string) => one<HTMLSelectElement>(`select[name="${name}"]`, catalog).value;
    const apply = () => {
      const facet = `${chosen("agent")}/${chosen("stage")}`;
      const recipes = all("[data-facets]", catalog);
      for (const recipe of recipes) {
        const inCategory = ["any", recipe.dataset.category].includes(chosen("category"));
        recipe.hidden = !(inCategory && recipe.dataset.facets?.split(" ").includes(facet));
      }
      const shown = recipes.filter((recipe) => !recipe.hidden).length;
      one("[role=status]", catalog).textContent = `Showing ${shown} of ${recipes.length}`;
    };
    catalog.addEventListener("change", apply);
    // A browser restores the selects when the reader comes back.
    addEventListener("pageshow", apply);
  }
}
