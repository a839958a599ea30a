import { Share2 } from 'lucide-preact'
import { address, hrefWith, type Params } from '../lib/address'
import { useKeys } from '../lib/keys'
import { pinned } from '../lib/time'
import { useCapabilities } from '../server/capabilities'
import { type Choice, Menu } from './Menu'
import { copy } from './Toast'

interface Props {
  class?: string
  /** What the view has settled on, where the address leaves it open. */
  settled?: Params
  others?: Choice[]
}

/** Copies a link that will show a colleague the same thing tomorrow: it names its project, and its window is absolute. */
export function Share({ class: look, settled, others = [] }: Props) {
  const { defaultProject: project } = useCapabilities()
  const copyLink = () => {
    const params = { ...settled, ...address.value.params }
    copy(location.origin + hrefWith({ ...params, ...pinned(params), project, live: undefined }))
  }
  useKeys({ c: copyLink })

  const face = (
    <>
      <Share2 /> Share
    </>
  )
  return <Menu label="Share" class={look} face={face} choices={[{ name: 'Copy link', choose: copyLink }, ...others]} />
}
