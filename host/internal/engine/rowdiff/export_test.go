package rowdiff

// CollideKeys makes most keys share a hash with others.
func (e *Engine) CollideKeys() { e.hashMask = 31 << 59 }

// Alignment returns how many right chunks were aligned, and whether the attempt was given up.
func (e *Engine) Alignment() (chunks int, stopped bool) {
	a := e.index.alignment
	if a == nil {
		return 0, false
	}
	return len(a.stretches[1]), a.stopped.Load()
}
