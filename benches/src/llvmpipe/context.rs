//! An OpenGL context that draws into a frame in memory.

use glow::HasContext;
use khronos_egl as egl;

use crate::Result;

/// `EGL_PLATFORM_SURFACELESS_MESA`
const SURFACELESS: egl::Enum = 0x31DD;

/// Tells Mesa, before it loads, to use llvmpipe on the calling thread.
///
/// # Safety
/// No other thread may be running, since this writes to the environment.
pub unsafe fn choose_driver() {
    for (name, value) in [
        ("LIBGL_ALWAYS_SOFTWARE", "1"),
        ("GALLIUM_DRIVER", "llvmpipe"),
        ("MESA_SHADER_CACHE_DISABLE", "true"),
        ("LP_NUM_THREADS", "0"),
    ] {
        // SAFETY: the caller promises that nothing reads the environment meanwhile.
        unsafe { std::env::set_var(name, value) };
    }
}

/// A context that is current on this thread until it is dropped, which frees all its objects.
/// Make one at a time.
pub struct Llvmpipe {
    pub(super) gl: glow::Context,
    pub(super) size: [i32; 2],
    egl: &'static egl::DynamicInstance<egl::EGL1_5>,
    display: egl::Display,
    context: egl::Context,
}

impl Llvmpipe {
    /// A context with an RGBA frame of `size` pixels bound.
    pub(super) fn new(size: [u32; 2]) -> Result<Self> {
        let llvmpipe = Self::open(size.map(|side| side as i32)).map_err(|cause| {
            format!("llvmpipe is missing ({cause}): install libegl1 and libgl1-mesa-dri")
        })?;
        // SAFETY: the context is current.
        unsafe {
            let frame = llvmpipe.gl.create_framebuffer()?;
            llvmpipe.gl.bind_framebuffer(glow::FRAMEBUFFER, Some(frame));
            llvmpipe.gl.viewport(0, 0, llvmpipe.size[0], llvmpipe.size[1]);
            llvmpipe.gl.disable(glow::DITHER);
        }
        llvmpipe.attach(glow::COLOR_ATTACHMENT0, glow::RGBA8)?;
        Ok(llvmpipe)
    }

    fn open(size: [i32; 2]) -> Result<Self> {
        // SAFETY: the system's libEGL implements EGL.
        let egl = unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }?;
        // Mesa leaves handlers behind that run at exit, so it must stay loaded.
        let egl = &*Box::leak(Box::new(egl));
        // SAFETY: the surfaceless platform takes the default display.
        let display = unsafe {
            egl.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])
        }?;
        egl.initialize(display)?;
        egl.bind_api(egl::OPENGL_API)?;
        // SAFETY: null is `EGL_NO_CONFIG_KHR`, which Mesa accepts.
        let no_config = unsafe { egl::Config::from_ptr(std::ptr::null_mut()) };
        let version = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, 3, egl::NONE];
        let context = egl.create_context(display, no_config, None, &version)?;
        egl.make_current(display, None, None, Some(context))?;
        let address = |name: &str| egl.get_proc_address(name).map_or(std::ptr::null(), |f| f as _);
        // SAFETY: the addresses are those of the current context's functions.
        let gl = unsafe { glow::Context::from_loader_function(address) };
        // SAFETY: the context is current.
        let renderer = unsafe { gl.get_parameter_string(glow::RENDERER) };
        let llvmpipe = Self { gl, size, egl, display, context };
        if !renderer.starts_with("llvmpipe") {
            return Err(format!("the renderer is {renderer}").into());
        }
        Ok(llvmpipe)
    }

    /// Gives the frame a buffer of colour or depth.
    pub(super) fn attach(&self, attachment: u32, format: u32) -> Result<()> {
        let (gl, target) = (&self.gl, glow::RENDERBUFFER);
        // SAFETY: the context is current.
        unsafe {
            let buffer = Some(gl.create_renderbuffer()?);
            gl.bind_renderbuffer(target, buffer);
            gl.renderbuffer_storage(target, format, self.size[0], self.size[1]);
            gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, attachment, target, buffer);
        }
        self.finish()
    }

    /// Waits for everything to be drawn.
    pub(super) fn finish(&self) -> Result<()> {
        // SAFETY: the context is current.
        let error = unsafe {
            self.gl.finish();
            self.gl.get_error()
        };
        match error {
            glow::NO_ERROR => Ok(()),
            _ => Err(format!("OpenGL error {error:#x}").into()),
        }
    }

    /// The frame as `0x00RRGGBB`, from OpenGL's row 0 on. Peers draw the picture's top there.
    pub fn pixels(&self) -> Vec<u32> {
        let [width, height] = self.size;
        let mut rgba = vec![0; (width * height * 4) as usize];
        let into = glow::PixelPackData::Slice(Some(&mut rgba));
        // SAFETY: the context is current, and the slice holds the whole frame.
        unsafe { self.gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, into) };
        rgba.as_chunks().0.iter().map(|&pixel| u32::from_be_bytes(pixel) >> 8).collect()
    }
}

impl Drop for Llvmpipe {
    fn drop(&mut self) {
        // A context that will not go only costs memory.
        let _ = self.egl.make_current(self.display, None, None, None);
        let _ = self.egl.destroy_context(self.display, self.context);
    }
}
