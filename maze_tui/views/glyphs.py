"""Everything that matters has its own glyph. These take one column even in East Asian terminals."""

ARROWS = "▴▸▾◂"
AGENT, GOAL, TRAP, TIE, BREAKPOINT, SLIP, PLANNED = "◉⚑✕∙⊗↯◌"
BREAK_EVEN, STAR, NO_STAR = "◊✦✧"
CRUMB, BY_HAND, REACHED = "❖*▪"
# By the quarters that are filled, as bits: top left, top right, bottom left, bottom right.
QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
