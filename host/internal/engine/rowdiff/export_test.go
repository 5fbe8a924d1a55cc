package rowdiff

// CollideKeys makes most keys share a hash with others.
func (e *Engine) CollideKeys() { e.hashMask = 31 << 59 }
