<?xml version="1.0" encoding="UTF-8"?>
<!-- The formats that shared-mime-info lacks. Endings that other kinds of file share, such as .img, .hdr and .map, are
     left to the signatures. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-nifti">
    <comment>NIfTI volume</comment>
    <glob pattern="*.nii"/>
    <magic>
      <match type="string" offset="344" value="n+1\0"/>
      <match type="string" offset="4" value="n+2\0"/>
    </magic>
  </mime-type>
  <!-- Without the parent type, the contents would make these plain gzip files. -->
  <mime-type type="application/x-gzip-volume">
    <comment>Compressed volume</comment>
    <sub-class-of type="application/gzip"/>
    <glob pattern="*.nii.gz"/>
    <glob pattern="*.mrc.gz"/>
    <glob pattern="*.npy.gz"/>
    <glob pattern="*.mgz"/>
  </mime-type>
  <mime-type type="application/x-nrrd">
    <comment>NRRD volume</comment>
    <glob pattern="*.nrrd"/>
    <glob pattern="*.nhdr"/>
    <magic><match type="string" offset="0" value="NRRD000"/></magic>
  </mime-type>
  <mime-type type="application/x-metaimage">
    <comment>MetaImage volume</comment>
    <glob pattern="*.mha"/>
    <glob pattern="*.mhd"/>
  </mime-type>
  <mime-type type="application/x-mrc">
    <comment>MRC or CCP4 volume</comment>
    <glob pattern="*.mrc"/>
    <glob pattern="*.mrcs"/>
    <glob pattern="*.ccp4"/>
    <magic priority="20"><match type="string" offset="208" value="MAP\040"/></magic>
  </mime-type>
  <mime-type type="application/x-npy">
    <comment>NumPy array</comment>
    <glob pattern="*.npy"/>
    <magic><match type="string" offset="0" value="\223NUMPY"/></magic>
  </mime-type>
  <mime-type type="application/x-npz">
    <comment>NumPy archive</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.npz"/>
  </mime-type>
  <mime-type type="application/x-mgh">
    <comment>FreeSurfer volume</comment>
    <glob pattern="*.mgh"/>
  </mime-type>
  <mime-type type="application/x-hdf5-volume">
    <comment>Volume in HDF5</comment>
    <sub-class-of type="application/x-hdf"/>
    <glob pattern="*.ims"/>
    <glob pattern="*.nxs"/>
    <glob pattern="*.vtkhdf"/>
    <glob pattern="*.mnc"/>
  </mime-type>
  <mime-type type="application/x-vtk">
    <comment>VTK data set</comment>
    <glob pattern="*.vtk"/>
  </mime-type>
  <mime-type type="application/x-vti">
    <comment>VTK XML image</comment>
    <glob pattern="*.vti"/>
  </mime-type>
</mime-info>
