/** Brings the longest stretch of the search's words into view. Of equals, the last is the least likely to be a replay. */
export function revealMatch(): void {
  const body = document.querySelector('.step-body')
  if (!body) return
  const marks = [...body.querySelectorAll('mark')].filter((mark) => !mark.closest('details:not([open])'))
  const weight = (mark: HTMLElement) => Number(mark.dataset.weight)
  const best = marks.reduce<HTMLElement | undefined>((a, b) => (a && weight(a) > weight(b) ? a : b), undefined)
  body.scrollTop = 0
  if (best && best.getBoundingClientRect().bottom > innerHeight - 40) best.scrollIntoView({ block: 'center' })
}
