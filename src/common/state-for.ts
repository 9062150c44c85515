/** Lets a feature keep its own state for each tab, call or backend, which then needs no field for it. */
export function stateFor<Owner extends object, State>(create: (owner: Owner) => State): (owner: Owner) => State {
  const states = new WeakMap<Owner, State>();
  return (owner) => {
    const state = states.get(owner) ?? create(owner);
    states.set(owner, state);
    return state;
  };
}
