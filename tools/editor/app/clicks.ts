/**
 * The first click of a double click may remove or move a row, and so bring another control under
 * the pointer. The second is not meant for that one.
 */
export function ignoreStrayClicks(): void {
  let first: Element | null = null;
  const listener = (event: MouseEvent) => {
    const control = (event.target as Element).closest("button, a, input, [role=option]");
    if (event.detail < 2) first = control;
    // An add-on may draw its buttons anew after each click.
    if (control === first || !control || control.closest(".add-on")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", listener, { capture: true });
}
