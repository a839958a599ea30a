import { isComposing } from '../lib/keys'

/** Makes a submit handler that is given the form's fields. Fields stay the browser's own, so an input method is never interrupted. */
export function submitting(handle: (fields: Record<string, string>, form: HTMLFormElement) => void) {
  return (event: Event): void => {
    event.preventDefault()
    const form = event.currentTarget as HTMLFormElement
    handle(Object.fromEntries(new FormData(form)) as Record<string, string>, form)
  }
}

/** Makes Enter submit a textarea's form, as it does an input's. Shift and Enter breaks the line. */
export function submitOnEnter(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return
  event.preventDefault()
  const field = event.currentTarget as HTMLTextAreaElement
  field.form?.requestSubmit()
}
