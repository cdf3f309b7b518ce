/** Why a condition does not hold. */
export interface ConditionFailure {
  readonly reason: string;
  readonly message: string;
}

const ITEMS_IN_MESSAGE = 8;

/** Several faults as one condition's: the first one's reason, and a message of bounded length. */
export function joinFailures(faults: readonly ConditionFailure[]): ConditionFailure | undefined {
  const [first] = faults;
  if (first === undefined || faults.length === 1) return first;
  return {
    reason: first.reason,
    message: listSome([...new Set(faults.map(({ message }) => message))], '; '),
  };
}

/** The first few of a list, and how many more there are. */
export function listSome(items: readonly string[], separator: string): string {
  const more = items.length - ITEMS_IN_MESSAGE;
  const listed = items.slice(0, ITEMS_IN_MESSAGE).join(separator);
  return more > 0 ? `${listed}${separator}and ${more} more` : listed;
}
