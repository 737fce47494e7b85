export function onSubmit(action: () => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    action();
  };
}
