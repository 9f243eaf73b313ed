"""Every `@claim` in a module of this package is found and run by `bgswitch reproduce`."""
