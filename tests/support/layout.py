"""What would spoil a projected page: overprinted, cut off or tiny words, and scrolling."""

_FAULTS = """async least => {
    for (const animation of document.getAnimations()) animation.finish()
    // Tables lay themselves out a frame after a resize.
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame)
    for (const animation of document.getAnimations()) animation.finish()

    const faults = [], marks = [], root = document.documentElement
    if (root.scrollHeight > innerHeight || root.scrollWidth > innerWidth) faults.push('scrolls')
    const holds = (outer, box) => box.left > outer.left - 1 && box.right < outer.right + 1
        && box.top > outer.top - 1 && box.bottom < outer.bottom + 1
    const screen = document.querySelector('.screen')
    const skipped = '.unseen, .avatar, .countdown, .table, .chart, .scrolls, select, .flying'
    const texts = document.createTreeWalker(screen, NodeFilter.SHOW_TEXT)
    for (let text; text = texts.nextNode(); ) {
        const element = text.parentElement, what = text.data.trim(), range = new Range()
        if (!what || element.closest(skipped)) continue
        range.selectNode(text)
        const size = parseFloat(getComputedStyle(element).fontSize)
        const frames = [new DOMRect(0, 0, innerWidth, innerHeight)]
        for (let up = element; up != screen; up = up.parentElement)
            if (getComputedStyle(up).overflow != 'visible' || up.matches('.tile, .last-round'))
                frames.push(up.getBoundingClientRect())
        for (const line of range.getClientRects()) {
            // A line's box is taller than its letters.
            const box = new DOMRect(line.x, line.y + line.height * .2, line.width, line.height * .6)
            if (frames.every(frame => holds(frame, box))) marks.push({ what, box, source: text })
            else faults.push(`cut off: ${what}`)
            const isAside = element.closest('.controls, .footer, .follow, .tag')
            if (size < (isAside ? least * .7 : least))
                faults.push(`only ${size.toFixed(1)}px: ${what}`)
        }
    }
    const pictures = '.qr, .card, .chart, .scrolls, select, .throng, .podium-faces, .rail .avatar'
    for (const source of screen.querySelectorAll(pictures)) {
        const box = source.getBoundingClientRect(), what = source.getAttribute('class')
        if (!box.width || source.parentElement.closest('.scrolls, .flying')) continue
        marks.push({ what, box, source })
        if (!holds(screen.getBoundingClientRect(), box)) faults.push(`cut off: ${what}`)
    }
    marks.forEach((a, index) => marks.slice(index + 1).forEach(b => {
        // Animals may jostle each other.
        if (a.source == b.source || (a.what == 'avatar' && b.what == 'avatar')) return
        const across = Math.min(a.box.right, b.box.right) - Math.max(a.box.left, b.box.left)
        const down = Math.min(a.box.bottom, b.box.bottom) - Math.max(a.box.top, b.box.top)
        if (across > 1 && down > 1) faults.push(`overprint: ${a.what} / ${b.what}`)
    }))
    return [...new Set(faults)]
}"""

PROJECTORS = ((1024, 768), (1280, 720), (1920, 1080))
# In pixels, by the width. Controls and tags may be smaller.
_LEAST_TYPE = {1024: 14, 1280: 14, 1920: 21}


async def faults_at(page, width, height):
    await page.set_viewport_size({"width": width, "height": height})
    return await page.evaluate(_FAULTS, _LEAST_TYPE[width])
