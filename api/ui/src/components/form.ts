/** Makes a submit handler that is given the form's fields. Fields stay the browser's own, so an input method is never interrupted. */
export function submitting(handle: (fields: Record<string, string>, form: HTMLFormElement) => void) {
  return (event: Event): void => {
    event.preventDefault()
    const form = event.currentTarget as HTMLFormElement
    handle(Object.fromEntries(new FormData(form)) as Record<string, string>, form)
  }
}
