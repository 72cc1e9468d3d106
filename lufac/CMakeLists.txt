pendula_add_library(lufac)
