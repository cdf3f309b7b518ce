const stepsOf = (pointer: string) =>
  pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/'));

export function pointerValue(object: any, pointer: string): any {
  return stepsOf(pointer).reduce((value, step) => value?.[step], object);
}

/** A copy with values taken out and then set, by JSON pointer. A last step of `-` appends. */
export function edited(object: any, edit: { unset?: string[]; set?: Record<string, unknown> } = {}): any {
  const copy = JSON.parse(JSON.stringify(object));
  const visit = (pointer: string, change: (holder: any, step: string) => unknown) => {
    const steps = stepsOf(pointer);
    const last = steps.pop()!;
    let holder = copy;
    for (const step of steps) {
      holder[step] ??= {};
      holder = holder[step];
    }
    change(holder, last);
  };
  for (const pointer of edit.unset ?? []) {
    visit(pointer, (holder, step) =>
      Array.isArray(holder) ? holder.splice(Number(step), 1) : delete holder[step],
    );
  }
  for (const [pointer, value] of Object.entries(edit.set ?? {})) {
    visit(pointer, (holder, step) => {
      holder[step === '-' ? holder.length : step] = structuredClone(value);
    });
  }
  return copy;
}
