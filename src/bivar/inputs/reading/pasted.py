from bivar.inputs.reading.text.pasted import split_list as split_list
